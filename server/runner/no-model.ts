/** The error of a run that needs a model and has none. Each surface adds its own way to choose. */
export const NO_MODEL = "No model is chosen.";

/** The kinds of job that "New Topology" offers. Each file is in client/media/templates. */
export const TEMPLATES = [
  {
    file: "ideas.tot",
    label: "Explore ideas step by step",
    description: "Tree of Thoughts",
    detail: "Try several next steps, rate them, and go on from the best: plans, stories, designs.",
  },
  {
    file: "answer.tot",
    label: "Answer a question reliably",
    description: "Self-consistency",
    detail: "Reason it through several times, and take the commonest answer.",
  },
  {
    file: "draft.tot",
    label: "Improve a draft",
    description: "Self-Refine",
    detail: "Write, criticise and revise until it is good enough.",
  },
  {
    file: "summary.got",
    label: "Work through a long text",
    description: "Graph of Thoughts",
    detail: "Handle the parts at once, then merge the results.",
  },
  {
    file: "prompt.tot",
    label: "Start from one prompt",
    description: "Input-output",
    detail: "The smallest file that runs.",
  },
];

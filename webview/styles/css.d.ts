// esbuild gathers imported style sheets into one beside each bundle.
declare module "*.css";

export const SUMMARIZE = {
  name: "summarize",
  rewriting: false,
  action: "Summarize",
  doing: "Summarizing…",
  done: "The summary is ready.",
  title: "Source",
  placeholder: "Paste a report, article or thread here.\n\nOr drop a file: PDF, Word, mail, a web page, Markdown or text.",
  empty: "There is nothing to summarize yet. Paste some text, or open a file.",
  headline: "The short version, in the right voice",
  explanation: "Choose a register and a length. Your text goes only to this server, which keeps no copy.",
  accept: "",
};

export const RESTYLE = {
  name: "restyle",
  rewriting: true,
  action: "Restyle",
  doing: "Restyling…",
  done: "The rewrite is ready.",
  title: "Your draft",
  placeholder: "Write or paste your draft here.\n\nOr drop a text or Markdown file.",
  empty: "There is nothing to restyle yet. Write or paste a draft.",
  headline: "Your own draft, in another register",
  explanation: "It is rewritten sentence by sentence, without shortening. Names, numbers and layout stay as they are.",
  accept: ".txt,.md,.markdown",
};

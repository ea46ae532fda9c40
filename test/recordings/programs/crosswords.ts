/** The states that moves such as "h2. motor" lead to, but for those that change a placed letter. */
export function moves(state, proposals) {
  return proposals.flatMap(({ move, score }) => {
    const [name, word] = move.toUpperCase().split(". ");
    const line = Number(name[1]) - 1;
    const isAcross = name[0] === "H";

    const board = [...state.board];
    for (const [at, letter] of [...word].entries()) {
      const cell = isAcross ? line * 5 + at : at * 5 + line;
      if (board[cell] !== "_" && board[cell] !== letter) return [];
      board[cell] = letter;
    }
    const status = [...state.status].with(isAcross ? line : line + 5, "1");
    return { board: board.join(""), status: status.join(""), path: [...state.path, move], score };
  });
}

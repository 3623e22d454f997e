// Highlighting for Redcode, as a CodeMirror mode. Only the server's assembler decides what is valid.

const OPCODE = /^(dat|mov|add|sub|mul|div|mod|jmp|jmz|jmn|djn|spl|slt|cmp|seq|sne|nop|ldp|stp)\b/i;
const MODIFIER = /^\s*\.\s*(ab|ba|[abfxi])\b/i;
const DIRECTIVE = /^(org|end|equ|for|rof|pin)\b/i;
const CONSTANT = /^(CORESIZE|MAX(PROCESSES|CYCLES|LENGTH)|MINDISTANCE|PSPACESIZE|(READ|WRITE)LIMIT|ROUNDS|WARRIORS|CURLINE|VERSION)\b/;
const HEADER = /^;(redcode|name|author|strategy|assert|url|date|version|password|show)\b.*/i;

function token(stream, state) {
  if (stream.sol()) state.expecting = "label";
  if (state.expecting === "modifier") {
    state.expecting = "operand";
    if (stream.match(MODIFIER)) return "modifier";
  }
  if (stream.eatSpace()) return null;
  if (state.expecting === "label" && stream.match(HEADER)) return "heading";
  if (stream.match(/^;.*/)) return "comment";

  const take = (pattern, next) => stream.match(pattern) && (state.expecting = next);
  if (take(OPCODE, "modifier")) return "opcode";
  if (take(DIRECTIVE, "operand")) return "directive";
  if (take(/^,/, "operand")) return null;
  if (state.expecting === "label" && stream.match(/^[a-z_][\w&]*:?/i)) return "label";
  // Anywhere else, * and < are operators.
  if (state.expecting === "operand" && take(/^[#$@<>*{}]/, "expression")) return "mode";
  if (take(CONSTANT, "expression")) return "directive";
  if (take(/^\d+/, "expression")) return "number";
  take(/^(\w+|[^])/, "expression");
  return null;
}

export const redcode = () => ({ startState: () => ({ expecting: "label" }), token });

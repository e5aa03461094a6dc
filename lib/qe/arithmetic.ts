const TOKENS = /(?:\d+\.?\d*|\.\d+)(?:[ed][+-]?\d+)?|./gi;
const LONGEST = 200;

/** The value of a coordinate such as 1/3 or 1/2*3^(-1/2), which pw.x allows in ATOMIC_POSITIONS. */
export function evaluate(expression: string): number | undefined {
  if (expression.length > LONGEST) return undefined;
  const tokens: string[] = expression.match(TOKENS) ?? [];
  const takes = (symbol: string) => tokens[0] === symbol && Boolean(tokens.shift());

  function operand(): number {
    if (!takes('(')) return Number(tokens.shift()?.replace(/d/i, 'e'));
    const value = sum();
    return takes(')') ? value : Number.NaN;
  }
  function power(): number {
    if (takes('-')) return -power();
    if (takes('+')) return power();
    const base = operand();
    return takes('^') ? base ** power() : base;
  }
  function product(): number {
    let value = power();
    while (tokens[0] === '*' || tokens[0] === '/') value = tokens.shift() === '*' ? value * power() : value / power();
    return value;
  }
  function sum(): number {
    let value = product();
    while (tokens[0] === '+' || tokens[0] === '-') value += product();
    return value;
  }

  const value = sum();
  return tokens.length === 0 && Number.isFinite(value) ? value : undefined;
}

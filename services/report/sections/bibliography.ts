import { CITATIONS, type CitationKey, isCitationKey } from '#lib/study/citations.ts';
import { type Block, type Span, section } from '../document/document.ts';

export interface Bibliography {
  /** Turns each run of `[@key]` into one bracket. Works are numbered in the order of these calls. */
  cite(text: string): Span[];
  references(): Block[];
}

const MARKER = `\\[@(?:${Object.keys(CITATIONS).join('|')})\\]`;
const RUN_OF_MARKERS = new RegExp(`(${MARKER}(?: ?${MARKER})*)`);

function reference(key: CitationKey): Span[] {
  const { authors, title, source, doi } = CITATIONS[key];
  return [`${authors}, “${title}”, ${source}. `, { kind: 'link', text: `doi:${doi}`, href: `https://doi.org/${doi}` }];
}

export function bibliography(): Bibliography {
  const cited: CitationKey[] = [];
  const numberOf = (key: CitationKey) => cited.indexOf(key) + 1 || cited.push(key);

  function bracket(run: string): Span {
    const keys = run.split(/[[\]@ ]/).filter(isCitationKey);
    return { kind: 'citation', numbers: [...new Set(keys.map(numberOf))].sort((a, b) => a - b) };
  }

  return {
    // Splitting on a group leaves the runs at the odd places.
    cite: (text) => text.split(RUN_OF_MARKERS).map((part, i) => (i % 2 === 1 ? bracket(part) : part)),
    references: () =>
      section('References', cited.length > 0 ? [{ kind: 'references', items: cited.map(reference) }] : []),
  };
}

import { type Arguments, readArgument } from './arguments.ts';
import { Lexicon, type Phrases, type ReadArgument } from './lexicon.ts';
import { ORIGIN_FORMS } from './origins.ts';
import type { Sense, SenseForm } from './terms.ts';
import { plain, type Token } from './tokens.ts';
import type { Form, RecipeEntry } from './vocabulary.ts';

function settingForm(recipe: RecipeEntry, form: Form): SenseForm {
  const { phrases, before, justBefore, implies, clings } = form;
  const sense = (found: Arguments): Sense => {
    const [meaning, choices] = [form.meaning(found), [form.read(found)].flat()];
    const { host, formula } = form.namesMaterial ? found : ({} as Partial<Arguments>);
    return { kind: 'setting', target: recipe, meaning, choices, implies, clings, host, formula };
  };
  return { phrases, before, justBefore, sense };
}

/** Gives the longest form that begins at a token, if there is one. Of equally long ones, the first listed is taken. */
export function formFinder(request: string, tokens: Token[], recipes: RecipeEntry[], words: Lexicon<Sense>) {
  const text = plain(request);
  const isKnown = (phrase: string) => words.meaningsOf(phrase).length > 0;
  const argumentAt: ReadArgument = (name, at) => {
    const token = tokens[at];
    const found = token && token.kind !== 'file' ? readArgument(name, text, token.start, isKnown) : undefined;
    const last = found ? tokens.findIndex(({ end }) => end === found.end) : -1;
    return found && last >= 0 ? { value: found.value, end: last + 1 } : undefined;
  };
  const all = [
    ...recipes.flatMap((recipe) => (recipe.words.forms ?? []).map((form) => settingForm(recipe, form))),
    ...ORIGIN_FORMS,
  ];
  const forms = new Lexicon<SenseForm>();
  for (const form of all) forms.add(form.phrases, form);

  const standsAt = (phrases: Phrases, at: number) =>
    new Lexicon<true>().add(phrases, true).matches(tokens, at, argumentAt).length > 0;
  const comesLater = (phrases: Phrases, from: number) => {
    for (let at = from; at < tokens.length && !/^([.;?!]|then)$/.test(tokens[at]?.key ?? ''); at++) {
      if (tokens[at]?.kind === 'file' || standsAt(phrases, at)) return true;
    }
    return false;
  };
  return (at: number): { sense(): Sense; end: number } | undefined => {
    const [best] = forms
      .matches(tokens, at, argumentAt)
      .filter(
        ({ meaning: { before, justBefore }, end }) =>
          !(before ?? justBefore) || (before && comesLater(before, end)) || (justBefore && standsAt(justBefore, end)),
      )
      .sort((a, b) => b.end - a.end || all.indexOf(a.meaning) - all.indexOf(b.meaning));
    return best && { sense: () => best.meaning.sense(best.found as unknown as Arguments), end: best.end };
  };
}

package search

// How much each signal counts. They were set on half of the data that
// docs/search.md names, with scripts/eval, and are the same for every store.
const (
	// A word scores by BM25, with a bound on what length can cost.
	saturation    = 1.2
	lengthBias    = 0.65
	longest       = 6.0 // in average entries
	headlineBonus = 0.6

	// Beside a word of the query:
	vagueWeight    = 0.6  // one that says little
	mentionWeight  = 0.3  // one that names an author or a date, found in a text
	repeatedWeight = 1.3  // one that it repeats
	kinWeight      = 0.65 // a word that starts alike
	synonymWeight  = 0.55
	joinedWeight   = 0.3 // two of its words as one identifier
	exactWeight    = 1.5 // the same, when the query is that identifier
	phraseBonus    = 1.4 // two of its words in a row

	// Beside an entry's own words:
	contextWeight = 0.55 // a word that only its neighbour has
	contextDecay  = 0.9  // for each step further away
	answerWeight  = 0.35 // the words of a question that it follows
	askingWeight  = 0.85 // its own, if it is a question
	openingBonus  = 0.25 // it opens a stretch of work, where news is told
	verbatimBonus = 1.0  // it holds the query as typed
	replacedShare = 0.5  // it was superseded or forgotten

	// In units:
	authorWeight      = 1.7
	firstAuthorWeight = 2.2  // who is named first is mostly who is asked about
	authorAlone       = 0.25 // the share of either that is left with no word to match
	dateWeight        = 1.1  // times its rarity
	timeBonus         = 1.5  // it tells a time, and the query asks for one
)

// The bounds on the work of a search. Where one cuts, the newest entries are kept.
const (
	maxPostings = 160_000 // read in all
	maxScored   = 8_000   // entries, taken from the rarest terms first
	spareSeeds  = 8       // matches beyond the limit whose stretches are scored
	spareReads  = 6       // candidates beyond the limit that are read
)

package words

const stop = `
a about above after again against all also am an and any are arent as at be because been before
being below between both but by can cannot cant could couldnt did didnt do does doesnt doing dont
down during each either else ever for from further had hadnt has hasnt have havent having he her
here hers herself him himself his how i if im in into is isnt it its itself ive just many may me
might more most much must my myself no nor not of off on once only onto or other our ours out over
own same shall she should shouldnt so some such than that the their theirs them themselves then
there these they this those through to too under until up upon us very was wasnt we were werent what
when where whether which while who whom whose why will with wont would wouldnt you your yours
yourself
`

// vague holds stems.
const vague = `
accord describ feel get go kind like make mention new recent say sort take tell thing think type use
want way
`

const temporal = `
ago friday last monday month morning next night recently saturday since sunday thursday today
tomorrow tonight tuesday wednesday week weekend year yesterday
`

// irregular holds groups of forms, the plain one first.
const irregular = `
become became, begin began begun, break broke broken, bring brought, build built, buy bought,
catch caught, child children, choose chose chosen, come came, deal dealt, draw drew drawn,
drink drank, drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt,
fight fought, find found, fly flew flown, foot feet, forget forgot forgotten, freeze froze frozen,
get got gotten, give gave given, go goes went gone, grow grew grown, hang hung, hear heard,
hide hid hidden, hold held, index indices, keep kept, know knew known, lead led, learn learnt,
lose lost, make made, man men, matrix matrices, mean meant, meet met, mouse mice,
override overrode overridden, overwrite overwrote overwritten, pay paid, person people,
rebuild rebuilt, rewrite rewrote rewritten, ride rode ridden, run ran, say said, see saw seen,
seek sought, sell sold, send sent, shoot shot, show shown, sing sang sung, sit sat, sleep slept,
speak spoke spoken, spend spent, stand stood, steal stole stolen, stick stuck, swim swam,
take took taken, teach taught, tell told, think thought, throw threw thrown, tooth teeth,
understand understood, undo undid undone, wake woke, wear wore worn, win won, woman women,
write wrote written
`

const synonyms = `
add introduce implement, remove delete drop, fix correct repair resolve,
bug fault defect regression, error failure exception, crash panic segfault abort,
hang deadlock freeze stuck, slow latency, fast quick speed, performance perf optimize speed,
start begin launch, stop quit cease, finish complete done, change modify update,
upgrade bump update, revert undo rollback, replace switch migrate swap, refactor cleanup simplify,
choose pick decide select, allow permit enable, prevent avoid, reject refuse forbid disallow,
check verify validate, show display print, create make build, get receive obtain, buy purchase,
try attempt, help assist support, recommend suggest advice, talk discuss chat speak,
doc documentation manual, config configuration setting, option flag, argument arg parameter param,
directory dir folder, repository repo, database db, dependency dep, environment env, variable var,
function func fn, message msg, authentication auth login, kubernetes k8s, postgres postgresql,
javascript js, typescript ts, problem issue trouble, goal aim plan, job work career,
big large huge, small little tiny, wrong incorrect, like enjoy love, favorite favourite fave fav,
child kid, mother mom mum, father dad, friend buddy pal, movie film, photo picture pic image,
trip travel visit vacation, car vehicle, home house, sick ill, food meal dish, dog puppy pup,
cat kitten, school college university, book novel, class course lesson,
contest competition tournament
`

export {
  CALL,
  callAnswer,
  callRequest,
  endingOf,
  isCall,
  isCallEndpoint,
  isOverHttp,
  lineOf,
  REMOVED,
  RETURNED,
  SUCCESS,
  sqlOf,
} from './calls/call.js';
export { type Hole, holesIn, tokenRules } from './compare/blank.js';
export { type At, type Attached, noiseTree } from './compare/comparison.js';
export type { Compared } from './contracts/beside-comparison.js';
export { besideComparison } from './contracts/beside-comparison.js';
export { ContractChecker } from './contracts/checker.js';
export { conclude } from './contracts/conclude.js';
export { type Contract, inferContract, type Responses, sumOf } from './contracts/contract.js';
export {
  type Citation,
  type Field,
  type JsonType,
  observe,
  type Seen,
  type Shape,
  type ValueSample,
} from './contracts/observe.js';
export { judgeShape, judgeShapes } from './contracts/shape-alone.js';
export { cellReader, PLAIN_NUMBER } from './data/cells.js';
export { pairTables } from './data/pairing.js';
export { ColumnProfile, type Observed } from './data/profile.js';
export { Discretion } from './data/rows/discretion.js';
export { weightOf } from './data/rows/layout.js';
export { compareSchemas } from './data/schema/compare-schemas.js';
export { withLimits } from './data/schema/with-limits.js';
export { checkCallPart, listsIn, partsOfCalls } from './effects/parts.js';
export { Playback } from './effects/playback.js';
export { isTablePart, isVerb } from './effects/rows/changes.js';
export { describeChanges, type RowChange } from './effects/rows/describe-changes.js';
export { isNamed, type WatchedTable, type Watching, watchedTables } from './effects/rows/tables.js';
export { unreadRows, whyUnread } from './effects/rows/unread.js';
export { Endpoints, SAFE_METHODS } from './endpoints/endpoint.js';
export { isStaticFile } from './endpoints/static-file.js';
export { takesSomething } from './endpoints/taking-reads.js';
export { type Acceptance, coverOf, Ledger, MOST_ACCEPTED_VALUES, outcomeOf } from './findings/accept.js';
export { couldShow } from './findings/could-show.js';
export { excerptsOf } from './findings/excerpts.js';
export { FindingList, spreadOf } from './findings/finding-list.js';
export { findingDigest, idsAmong } from './findings/ids.js';
export { pairChildren, pairItems } from './findings/pairing.js';
export { excessOf, formatOf, readBody } from './formats/body.js';
export { declaredCharset } from './formats/charset.js';
export { CHILD_ORDER, isElement, orderOf, TEXT } from './formats/element.js';
export { jsonc, parseJson, stringifyJson, tryJson } from './formats/json.js';
export { essenceOf, mediaTypeOf } from './formats/media-type.js';
export { bodyTypeOf, TRANSCODED } from './formats/plugged.js';
export { byName } from './formats/records.js';
export { DECOMPRESS, decode, UNDECODED } from './http/decode.js';
export { DERIVED_HEADERS, MAPPED, REPRESENTATION_HEADERS, URL_HEADERS } from './http/headers.js';
export { Jar, setsCookies } from './http/jar.js';
export { sendsToLogin } from './http/login-page.js';
export { inheritableOrigin, OwnOrigins, withAnyPort, withOrigin } from './http/origin.js';
export { isPacking, unpacked } from './http/packing.js';
export { type Rebuff, rebuffOf } from './http/rebuff.js';
export { pathOf, queryOf, Route } from './http/route.js';
export { routeFilter } from './http/route-filter.js';
export {
  asTemplate,
  bodyBytes,
  encodeUrl,
  fillRequest,
  inputOf,
  literal,
  mapRequest,
  OWN_ORIGIN_NAME,
  placeholder,
  placeholdersIn,
  secretNameOf,
  secretNamesIn,
  secretPlaceholder,
  secretVariable,
  whyMissing,
  withOwnOrigin,
} from './http/template.js';
export { View } from './http/view.js';
export * from './js/index.js';
export { jsonOfValue } from './js/json-of-value.js';
export { isIdentical } from './judge/heads.js';
export { judge } from './judge/judge.js';
export { ranksOf } from './judge/row-sets.js';
export { Lineage, succeeded } from './made/lineage.js';
export { type Candidate, candidatesIn, Links, readSource } from './made/link.js';
export { isAsset, linkCases } from './made/link-cases.js';
export { type MadeFact, MadeValues } from './made/made-values.js';
export { isIdName, nounOf } from './made/names.js';
export { checkNoiseRule } from './noise/check.js';
export { guessing } from './noise/guess.js';
export { type Lesson, learnNoise } from './noise/learn.js';
export { NewRecords } from './noise/new-records.js';
export { measuresTime, shareNoise } from './noise/share.js';
export { type Doubt, FEWEST_TELLING, isDuration, MOST_SAMPLES, mayHoldDuration } from './noise/spread.js';
export { parsePlace } from './places/place.js';
export { descend, eachAttached, itemsAt, PlaceTree, select } from './places/place-tree.js';
export {
  EVERY,
  fieldName,
  generalPath,
  isDataKey,
  printGeneralPlace,
  printPlace,
  withoutIndexes,
} from './places/print.js';
export { holdsGroup, isTableEndpoint, TABLE, tableEndpoint } from './places/table.js';
export {
  type Credential,
  credentialsIn,
  isBare,
  isCredential,
  withCredential,
  withoutCredentials,
} from './redaction/credentials.js';
export { fromForm } from './redaction/escapes.js';
export { findSecrets } from './redaction/find-secrets.js';
export { Identities } from './redaction/identities.js';
export { findHeaderSecrets, SCHEME, secretsInAnswer } from './redaction/in-headers.js';
export { hasDigest, keyIdOf, MARK } from './redaction/marks.js';
export { findPersonalData, type PersonalKind, type PersonalPlace } from './redaction/personal-data.js';
export { reconcile } from './redaction/reconcile.js';
export { placesLacking, redactGoldens } from './redaction/redact-goldens.js';
export { RedactedPlaces } from './redaction/redacted-places.js';
export { Redactor } from './redaction/redactor.js';
export { freeSecretName, isSecretName, isSecretValue } from './redaction/secret-names.js';
export { Vault } from './redaction/vault.js';
export { secretsFilledBy } from './redaction/written.js';
export { jsonOfTransformed } from './rules/actions.js';
export { digestOfSettings, RuleSet } from './rules/rule-set.js';
export { withParameters } from './sql/parameters.js';
export { errorAnswer, queryRequest, rowsAnswer } from './sql/query.js';
export { isReadingSql } from './sql/reads.js';
export { splitSql } from './sql/split.js';
export { DIALECTS, type Dialect, type SqlToken, sqlTokens } from './sql/tokens.js';
export * from './support/collections.js';
export { contains } from './support/contains.js';
export * from './support/digest.js';
export { driver } from './support/driver.js';
export * from './support/duration.js';
export * from './support/lazy.js';
export * from './support/text.js';
export { within } from './support/within.js';
export { Dictionary } from './tokens/dictionary.js';
export { freshLooking } from './tokens/fresh.js';
export { isIdentifying, mayRecurByChance } from './tokens/kinds.js';
export { locate } from './tokens/locate.js';
export { looksRandom } from './tokens/random.js';
export { readTime } from './tokens/time.js';
export { casesOfTraffic } from './traffic/cases.js';
export type { Captured } from './traffic/clients.js';
export { credentialOf } from './traffic/credential.js';
export { namesRotatingToken, renewsCookie } from './traffic/one-time.js';
export { doubtOfRebuffs } from './traffic/rebuffed-run.js';
export { canonical } from './values/canonical.js';
export { readNumber } from './values/number.js';
export {
  childrenOf,
  eachText,
  type Fields,
  isFields,
  type Key,
  textOf,
  toPlain,
  typeOf,
  type Value,
} from './values/value.js';
export * from './vocabulary/api-spec.js';
export type * from './vocabulary/build.js';
export * from './vocabulary/check.js';
export * from './vocabulary/config.js';
export type * from './vocabulary/data.js';
export * from './vocabulary/effects.js';
export * from './vocabulary/error.js';
export * from './vocabulary/events.js';
export * from './vocabulary/explore.js';
export * from './vocabulary/flow.js';
export * from './vocabulary/gap.js';
export * from './vocabulary/golden.js';
export * from './vocabulary/latency.js';
export * from './vocabulary/limits.js';
export * from './vocabulary/observation.js';
export * from './vocabulary/outcome.js';
export { isCallPart, isEffect, isPlaybackPart } from './vocabulary/part-names.js';
export * from './vocabulary/plugin.js';
export type { Rule } from './vocabulary/rule.js';
export type * from './vocabulary/waiver.js';

export { type Drift, driftOf } from './drift.js';
export { deriveProbes } from './probes/derive.js';
export { type ProbeSummary, recordProbes } from './probes/record-probes.js';
export { concludeRecordings, isTaken, type Recording, recordFlows } from './record.js';
export { TrafficRecorder } from './traffic/traffic-recorder.js';

import type { RunOptions } from '../support/engine/engine';
import { engine } from '../support/engine/testBed';
import { THREATFOX_ALONE } from '../support/lookUp';

// Look Up with a result for each indicator, and with ThreatFox alone unless a test names more.

export const LOOK_UP = 'abuseCh.indicator.lookUp';

export const runLookUp = (parameters: object, settings?: RunOptions) =>
	engine.run(LOOK_UP, { ...THREATFOX_ALONE, ...parameters }, settings);

export const lookUpResults = (parameters: object, settings?: RunOptions) =>
	engine.json(LOOK_UP, { ...THREATFOX_ALONE, ...parameters }, settings);

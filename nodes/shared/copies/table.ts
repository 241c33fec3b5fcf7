import type { Client } from '../api/client';
import type { Service } from '../api/service';
import type { RecordList } from '../base/records';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../base/time';
import type { RequestLimits } from '../transport/session';

export interface Terms {
	/** Of its files. */
	name: string;
	/** Opens a sentence. */
	title: string;
	/** How long a copy serves before a newer one is fetched. */
	refreshMs: number;
	/** Its size changes slowly, so one that is much smaller than before is broken. */
	isSteady?: boolean;
	/** A week without a new record is no sign of a fault. */
	mayBeQuiet?: boolean;
	/** The service allows few downloads a day, and counts those that fail. */
	isRationed?: boolean;
}

/** How long any copy serves while no newer one can be had. */
export const LIFE_MS = 7 * DAY_MS;

const FIVE_MINUTES = 5 * MINUTE_MS;

/** Every download that is kept. The services' own modules say how each is fetched. */
export const DOWNLOADS = {
	fullExport: {
		name: 'threatfox-export',
		title: "ThreatFox's export",
		refreshMs: DAY_MS,
		isSteady: true,
		isRationed: true,
	},
	topUp: {
		name: 'threatfox-top-up',
		title: "ThreatFox's list of new IOCs",
		refreshMs: FIVE_MINUTES,
	},
	recentFeed: {
		name: 'threatfox-recent',
		title: "ThreatFox's recent feed",
		refreshMs: FIVE_MINUTES,
	},
	families: {
		name: 'threatfox-families',
		title: "ThreatFox's list of families",
		refreshMs: HOUR_MS,
		isSteady: true,
	},
	onlineUrls: {
		name: 'urlhaus-online',
		title: "URLhaus's online list",
		refreshMs: FIVE_MINUTES,
		isSteady: true,
	},
	falsePositives: {
		name: 'false-positives',
		title: 'The false-positive list',
		refreshMs: FIVE_MINUTES,
		isSteady: true,
		mayBeQuiet: true,
	},
	rulesArchive: {
		name: 'yaraify-rules',
		title: "YARAify's rules archive",
		refreshMs: FIVE_MINUTES,
		isSteady: true,
	},
} satisfies Record<string, Terms>;

export interface Downloaded<T> extends RecordList<T> {
	/** The download itself, where users get it as a file. */
	file?: Buffer;
}

/** A row of the table, with what only its service knows. */
export interface Download<T> extends Terms {
	service: Service;
	fetch(client: Client, limits: RequestLimits): Promise<Downloaded<T>>;
	/** When a record was added, in the service's notation. */
	dateOf?(record: T): unknown;
	/** What it means that the copy is so old, where more can be said than its age. */
	caveatAt?(ageMs: number): string;
	/** By default, every record that can be read is. */
	isUsable?(record: T): boolean;
}

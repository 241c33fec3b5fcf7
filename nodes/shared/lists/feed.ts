import type { IDataObject } from 'n8n-workflow';

import type { Client } from '../api/client';
import type { RecordList, View } from '../base/records';
import type { Listing } from '../policy/listing';
import type { FormatName } from './formats/table';

export interface Publisher {
	/** As in `listed_by`. */
	key: string;
	name: string;
	/** Keeps its records' ids apart from another service's. Exported ids derive from it. */
	idPrefix: string;
}

/** A kind of record that comes in long lists, which users filter and block by. */
export interface FeedType<T extends IDataObject = IDataObject> {
	publisher: Publisher;
	view: View<T>;
	normalize(raw: IDataObject): T;
	toListing(record: T): Listing;
	/** What its Text List offers. */
	listFormats: FormatName[];
	/** The standard formats that it offers besides the blocklist and the text list. */
	exports: FormatName[];
	/** The names that families on several platforms share. Only a MISP event needs them. */
	sharedFamilyNames?(client: Client): Promise<ReadonlySet<string>>;
}

/** One service's records, as it sent them. */
export interface Feed {
	type: Pick<FeedType, 'publisher' | 'normalize' | 'toListing'>;
	list: RecordList<IDataObject>;
}

/** Look Up's parameters for one request and one result for each indicator, so both can be counted. */
export const THREATFOX_ALONE = { services: ['threatfox'], summarize: false };

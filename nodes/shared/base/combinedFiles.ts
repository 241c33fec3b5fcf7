/** Where in its JSON an item's files are, under the workflow setting `binaryMode: "combined"`. */
export const COMBINED_FILES_KEY = '_files';

/** mdBook puts this in each page: the way from it to the top of the book. */
declare const path_to_root: string;

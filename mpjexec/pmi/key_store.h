/* The texts that ranks publish to each other, by key. */
#ifndef MPJEXEC_KEY_STORE_H
#define MPJEXEC_KEY_STORE_H

#include <stddef.h>

/* Empty when zeroed. */
struct key_store {
    struct key_entry **buckets;
    size_t bucket_count;
    size_t count;
};

/* Copies both texts. A second put of a key replaces its value. */
void key_store_put(struct key_store *store, const char *key, const char *value);

/* NULL if there is no such key. The value lasts until that key is put again. */
const char *key_store_get(const struct key_store *store, const char *key);

void key_store_free(struct key_store *store);

#endif

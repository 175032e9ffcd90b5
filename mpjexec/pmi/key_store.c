/* A chained hash table. Invariant: there are at least as many buckets as entries. */
#include "key_store.h"

#include "common.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct key_entry {
    struct key_entry *next;
    char *value; /* follows the key, in the same allocation */
    char key[];
};

static uint64_t fnv1a_hash(const char *text)
{
    uint64_t hash = 14695981039346656037U;

    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 1099511628211U;
    return hash;
}

/* The link that holds the key's entry, or the NULL link where it would go. */
static struct key_entry **find(const struct key_store *store, const char *key)
{
    struct key_entry **link = &store->buckets[fnv1a_hash(key) % store->bucket_count];

    while (*link && strcmp((*link)->key, key) != 0)
        link = &(*link)->next;
    return link;
}

static void grow(struct key_store *store)
{
    struct key_store old = *store;

    store->bucket_count = 2 * old.bucket_count + 1;
    store->buckets = allocate(store->bucket_count, sizeof *store->buckets);
    for (size_t i = 0; i < old.bucket_count; i++)
        for (struct key_entry *entry = old.buckets[i], *next; entry; entry = next) {
            next = entry->next;
            entry->next = NULL;
            *find(store, entry->key) = entry;
        }
    free(old.buckets);
}

void key_store_put(struct key_store *store, const char *key, const char *value)
{
    size_t key_size = strlen(key) + 1, value_size = strlen(value) + 1;
    struct key_entry *entry = allocate(1, sizeof *entry + key_size + value_size);

    memcpy(entry->key, key, key_size);
    entry->value = memcpy(entry->key + key_size, value, value_size);
    if (store->count == store->bucket_count)
        grow(store);

    struct key_entry **link = find(store, key);
    if (*link)
        entry->next = (*link)->next;
    else
        store->count++;
    free(*link);
    *link = entry;
}

const char *key_store_get(const struct key_store *store, const char *key)
{
    const struct key_entry *entry = store->count ? *find(store, key) : NULL;

    return entry ? entry->value : NULL;
}

void key_store_free(struct key_store *store)
{
    for (size_t i = 0; i < store->bucket_count; i++)
        for (struct key_entry *entry = store->buckets[i], *next; entry; entry = next) {
            next = entry->next;
            free(entry);
        }
    free(store->buckets);
    *store = (struct key_store){0};
}

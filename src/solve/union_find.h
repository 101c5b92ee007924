/* Disjoint sets that elements merge at the same time. A set's root is its smallest member, so the outcome
 * does not depend on their order. Each link points to a smaller number, which bounds every loop. */
#ifndef TF_UNION_FIND_H
#define TF_UNION_FIND_H

#include "core/element.h"

/* Shortens the path as it goes. */
TF_INLINE int32_t tf_find_root(int32_t *links, int32_t member)
{
    for (int32_t above = tf_atomic_load(&links[member]); above != member;) {
        const int32_t further = tf_atomic_load(&links[above]);
        if (further != above)
            tf_atomic_store(&links[member], further);
        member = above;
        above = further;
    }
    return member;
}

TF_INLINE void tf_unite(int32_t *links, int32_t a, int32_t b)
{
    a = tf_find_root(links, a);
    b = tf_find_root(links, b);
    while (a != b) {
        const int32_t low = TF_MIN(a, b), high = TF_MAX(a, b);
        const int32_t above = tf_atomic_exchange_if(&links[high], high, low);
        if (above == high)
            return;
        a = tf_find_root(links, above);
        b = low;
    }
}

/* Once all merging is done, links a member straight to its root. Only this may run at the same time. */
TF_INLINE int32_t tf_flatten(int32_t *links, int32_t member)
{
    int32_t root = member;
    for (int32_t above = tf_atomic_load(&links[root]); above != root; above = tf_atomic_load(&links[root]))
        root = above;
    tf_atomic_store(&links[member], root);
    return root;
}

#endif

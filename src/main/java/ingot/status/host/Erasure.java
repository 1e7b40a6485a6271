package ingot.status.host;

import org.jspecify.annotations.Nullable;

/** How one disk was erased. {@code error} is null if the erasure worked. */
public record Erasure(
        String disk,
        @Nullable String serial,
        String method,
        @Nullable String error) {}

package ingot.fleet;

import org.jspecify.annotations.Nullable;

/** Leaves the host of that name untouched. People may omit everything but the name. */
public record Exclusion(
        String host,
        SourceLocation place,
        @Nullable String stage,
        @Nullable String reason,
        @Nullable String evidence,
        @Nullable String time) {}

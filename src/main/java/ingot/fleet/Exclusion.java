package ingot.fleet;

import org.jspecify.annotations.Nullable;

/** An Exclusion document, which makes ingot leave a host untouched. Only the host's name is required. */
public record Exclusion(
        String host,
        SourceLocation place,
        @Nullable String stage,
        @Nullable String reason,
        @Nullable String evidence,
        @Nullable String time) {}

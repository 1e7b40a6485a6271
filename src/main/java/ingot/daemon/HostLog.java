package ingot.daemon;

import java.util.List;

/** What {@code logs} shows, oldest first. */
public record HostLog(String host, List<LogEntry> entries) {}

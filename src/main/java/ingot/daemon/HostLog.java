package ingot.daemon;

import java.util.List;

/** A host's log as {@code ingot logs} shows it, with the oldest entry first. */
public record HostLog(String host, List<LogEntry> entries) {}

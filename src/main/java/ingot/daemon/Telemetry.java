package ingot.daemon;

import ingot.metrics.HostSeries;

/** How the process tells of itself. */
public record Telemetry(LogFormat logFormat, HostSeries hostSeries) {
    public static final Telemetry DEFAULT = new Telemetry(LogFormat.TEXT, HostSeries.ALL);

    public enum LogFormat {
        TEXT,
        JSON
    }
}

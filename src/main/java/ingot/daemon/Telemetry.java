package ingot.daemon;

import ingot.metrics.HostSeries;

/** The settings for the daemon's log and metrics. */
public record Telemetry(LogFormat logFormat, HostSeries hostSeries) {
    public static final Telemetry DEFAULT = new Telemetry(LogFormat.TEXT, HostSeries.ALL);

    public enum LogFormat {
        TEXT,
        JSON
    }
}

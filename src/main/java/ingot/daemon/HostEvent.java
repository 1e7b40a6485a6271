package ingot.daemon;

import ingot.status.Transition;

/** News of one host, as it travels from the engine to the logs, the console captures and the metrics. */
sealed interface HostEvent {
    /** The host's status has changed. */
    record StatusChanged(Transition transition) implements HostEvent {}

    /** The host has passed a step of its network boot or of its install. */
    record BootStep(String host, String text) implements HostEvent {}

    /**
     * The host's installer has printed something. The text may contain a token, so only the host's own log may take it.
     */
    record InstallerOutput(String host, String text) implements HostEvent {}
}

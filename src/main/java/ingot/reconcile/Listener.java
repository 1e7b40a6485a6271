package ingot.reconcile;

import ingot.status.Transition;

/** Receives news of what the engine does. A listener must not block, and no decision depends on it. */
public interface Listener {
    void transition(Transition transition);

    /**
     * Reports a step of a host's network boot or of its install, the first time that the step happens in an attempt.
     */
    void timeline(String host, String event);

    /** Reports what a host's installer printed. Any thread may call this. */
    void installerOutput(String host, String text);

    /** Reports news of the daemon itself. Each piece of news is reported once. */
    void notice(String message);

    /** Reports that the engine has stopped for good, so the process should end. */
    void halted(String why);

    /** Reports a fault in ingot's own code. The engine carries on with the other hosts. */
    void error(String what, Throwable error);
}

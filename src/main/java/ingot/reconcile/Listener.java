package ingot.reconcile;

import ingot.status.Transition;

/** Hears what the engine does. Nothing depends on it, and it must not block. */
public interface Listener {
    void transition(Transition transition);

    /** A step of a host's network boot, or a call of its installer, the first time in an attempt. */
    void timeline(String host, String event);

    /** What an installer printed. Any thread may call. */
    void installerOutput(String host, String text);

    /** News of the daemon itself, each piece once. */
    void notice(String message);

    /** The engine has stopped for good, and the process should end. */
    void halted(String why);

    /** A fault in ingot's own code. The engine carries on with the other hosts. */
    void error(String what, Throwable error);
}

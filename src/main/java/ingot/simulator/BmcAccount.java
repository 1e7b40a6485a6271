package ingot.simulator;

import ingot.secrets.Credentials;
import java.util.stream.Stream;

/** The account of a simulated BMC, which outlasts the BMC's restarts. Any thread may use it. */
public final class BmcAccount {
    /** The account's place among the BMC's users. The place before it belongs to {@link #OTHER_USER}. */
    public static final int ID = 2;

    /** The name of a user who never logs in, and whose password can't be changed. */
    public static final String OTHER_USER = "service";

    public static final int SHORTEST_PASSWORD = 8;
    public static final String RULE = "A password needs 8 characters, with a capital, a small letter and a digit.";

    private static final int KEPT_WHEN_TRUNCATED = 16;

    private final Chassis chassis;
    private final Credentials first;
    private volatile Credentials present;

    public enum Outcome {
        CHANGED,
        BREAKS_RULE,
        FORBIDDEN
    }

    public BmcAccount(Chassis chassis, Credentials first) {
        this.chassis = chassis;
        this.first = first;
        present = first;
    }

    /** Returns the login that the BMC accepts now. */
    public Credentials credentials() {
        return present;
    }

    /** Sets the password as a person at the machine would, whatever the BMC's rule. */
    public void setPassword(String password) {
        present = new Credentials(first.username(), password);
    }

    public boolean mustChangePassword() {
        return chassis.has(Fault.PASSWORD_CHANGE_REQUIRED) && present.equals(first);
    }

    /** Carries out a client's request for a new password. */
    public Outcome change(String password) {
        if (chassis.has(Fault.PASSWORD_CHANGE_FORBIDDEN)) return Outcome.FORBIDDEN;
        if (chassis.has(Fault.PASSWORD_RULE) && !followsRule(password)) return Outcome.BREAKS_RULE;
        boolean cut = chassis.has(Fault.PASSWORD_TRUNCATED) && password.length() > KEPT_WHEN_TRUNCATED;
        setPassword(cut ? password.substring(0, KEPT_WHEN_TRUNCATED) : password);
        return Outcome.CHANGED;
    }

    private static boolean followsRule(String password) {
        return password.length() >= SHORTEST_PASSWORD
                && Stream.of(".*[A-Z].*", ".*[a-z].*", ".*\\d.*").allMatch(password::matches);
    }
}

package ingot.decide.bmc;

import static java.util.Objects.requireNonNull;

import ingot.status.host.HostRecord;
import ingot.status.host.PasswordRotation;
import ingot.status.host.PasswordRotation.Step;
import ingot.status.report.BmcFault;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tracks which of a secret's two passwords a BMC is offered. Each is known only by a keyed digest. After a refusal the
 * other password gets one try, so at most two logins in a row are refused before ingot backs off.
 *
 * @param current the digest of the current password; empty if there is no secret
 */
public record BmcPasswords(
        String current, @Nullable String previous, @Nullable Step step, Change change) {
    private static final String AND = "-";
    /** A BMC that has answered this many changes, and still has the old password, is not asked again. */
    static final int MOST_ANSWERED = 2;

    /**
     * How far ingot has got in giving the BMC the current password.
     *
     * @param inGit whether the repository has that password
     * @param triedAt when the last try ended; null before the first
     * @param tries how many tries have ended
     * @param answered how often the BMC has said that it took the password, or has answered with an error
     * @param refusal why the BMC did not take it; null unless it has refused
     * @param trouble why the first try that failed did so; later faults are left out, or each could cause a commit
     */
    public record Change(
            boolean inGit,
            @Nullable Instant triedAt,
            int tries,
            int answered,
            @Nullable String refusal,
            @Nullable String trouble) {
        static Change untried(boolean inGit, @Nullable String refusal) {
            return new Change(inGit, null, 0, 0, refusal, null);
        }
    }

    /** Returns the state for a secret with one password, or for no secret if the digest is empty. */
    public static BmcPasswords only(String current) {
        return new BmcPasswords(current, null, null, Change.untried(false, null));
    }

    /**
     * Continues from the record, so that neither a restart nor an edit of the other password repeats a refused login.
     */
    public static BmcPasswords resume(String current, @Nullable String previous, boolean inGit, HostRecord record) {
        BmcPasswords fresh = new BmcPasswords(current, previous, null, Change.untried(inGit, null));
        if (previous == null) return fresh;
        PasswordRotation rotation = record.rotation();
        if (rotation != null && rotation.secret().equals(fresh.digest()))
            return new BmcPasswords(current, previous, rotation.step(), Change.untried(inGit, rotation.refusal()));
        List<String> refused = record.refusedLogin() == null
                ? List.of()
                : List.of(record.refusedLogin().split(AND, -1));
        if (refused.contains(current) == refused.contains(previous)) return fresh;
        return fresh.at(refused.contains(current) ? Step.TRYING_PREVIOUS : Step.TRYING_CURRENT);
    }

    /** Whether the record shows that the BMC has taken the password with this digest in place of the previous one. */
    public static boolean isOn(String current, HostRecord record) {
        PasswordRotation rotation = record.rotation();
        return rotation != null
                && rotation.step() == Step.ON_CURRENT
                && rotation.secret().startsWith(current + AND);
    }

    /** Returns the digest of the whole secret, with both passwords. */
    public String digest() {
        return previous == null ? current : current + AND + previous;
    }

    public boolean offersPrevious() {
        return step == Step.TRYING_PREVIOUS || step == Step.ON_PREVIOUS;
    }

    /** Whether a refusal now would leave the other password to try. */
    public boolean hasFallback() {
        return previous != null && (step == null || step == Step.ON_PREVIOUS || step == Step.ON_CURRENT);
    }

    public BmcPasswords accepted() {
        return previous == null ? this : at(offersPrevious() ? Step.ON_PREVIOUS : Step.ON_CURRENT);
    }

    public BmcPasswords refused() {
        if (!hasFallback()) return at(null);
        return at(offersPrevious() ? Step.TRYING_CURRENT : Step.TRYING_PREVIOUS);
    }

    /**
     * Notes how a change of the password ended. If the reply was lost, the previous password is still offered first,
     * and its refusal then leads to the current one.
     */
    public BmcPasswords changed(@Nullable BmcFault fault, Instant now) {
        BmcFault.Kind kind = fault == null ? null : fault.kind();
        int answered = change.answered() + (kind == null || kind == BmcFault.Kind.REJECTED ? 1 : 0);
        boolean refused =
                kind == BmcFault.Kind.PASSWORD_REFUSED || (kind == BmcFault.Kind.REJECTED && answered >= MOST_ANSWERED);
        String trouble = change.trouble() != null || fault == null ? change.trouble() : fault.detail();
        var tried = new Change(
                change.inGit(),
                now,
                change.tries() + 1,
                answered,
                refused ? requireNonNull(fault).detail() : null,
                trouble);
        return new BmcPasswords(current, previous, fault == null ? null : step, tried);
    }

    /** Forgets the tries at changing the password, so that switching the changes off and on again makes new ones. */
    public BmcPasswords withoutTries() {
        return new BmcPasswords(current, previous, step, Change.untried(change.inGit(), null));
    }

    private BmcPasswords at(@Nullable Step next) {
        return new BmcPasswords(current, previous, next, change);
    }
}

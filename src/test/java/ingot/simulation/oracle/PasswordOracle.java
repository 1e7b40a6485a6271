package ingot.simulation.oracle;

import ingot.simulation.world.DaemonProcess;
import ingot.simulation.world.Person;
import ingot.simulation.world.Server;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import ingot.status.Condition;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.file.DecisionFiles;
import ingot.status.host.HostRecord;
import java.util.List;
import java.util.stream.Stream;

/** Judges each change of a BMC's password. */
public final class PasswordOracle {
    private final World world;

    public int judged;

    public PasswordOracle(World world) {
        this.world = world;
    }

    public void changing(Server server, String password, List<DaemonProcess.Fetch> fetches) {
        judged++;
        boolean asked = fetches.stream()
                .anyMatch(fetch -> fetch.desired().intent.terms().changePasswords
                        && fetch.desired().intent.wishes().values().stream()
                                .anyMatch(wish -> wish.bmcOf == server.number
                                        && !wish.broken
                                        && !wish.is("paused")
                                        && !(Oracle.excluded(fetch, wish) && isStillExcluded(wish))));
        world.clock.check(Breach.PASSWORD_UNASKED, asked, () -> "the password of " + server + " is changed");
        world.clock.check(
                Breach.PASSWORD_UNASKED,
                world.secretInGit && !password.equals(World.PASSWORD) && !password.equals("wrong"),
                () -> server + " is given a password that Git does not hold as the new one");
    }

    /** A daemon that ends its own exclusion after a correction goes on without another fetch. */
    private boolean isStillExcluded(Wish wish) {
        return Stream.of(world.forge.main(), world.forge.branches.get(world.statusBranch))
                .anyMatch(tip -> Person.filesOf(tip).containsKey(DecisionFiles.exclusionPath(wish.name)));
    }

    /** Checks that every BMC which ingot manages has the new password, unless its status says why not. */
    public void converged(Wish wish, Server server, HostRecord record) {
        boolean due = world.person.terms.changePasswords
                && world.secretInGit
                && !world.previousPassword.isEmpty()
                && record.phase() == Phase.READY;
        Condition condition = record.condition(Condition.PASSWORD_CURRENT);
        boolean refused = condition != null && condition.reason() == Reason.BMC_PASSWORD_REFUSED;
        world.clock.check(
                Breach.FALSE_STATUS,
                !due || server.password.equals(world.password) != refused,
                () -> "%s has the password '%s', and is %s".formatted(wish, server.password, record));
    }
}

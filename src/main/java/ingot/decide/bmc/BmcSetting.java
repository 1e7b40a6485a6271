package ingot.decide.bmc;

import ingot.decide.Action;
import ingot.decide.HostContext;
import ingot.decide.plan.Plan;
import ingot.fleet.Host;
import ingot.fleet.Policy;
import ingot.status.host.HostRecord;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that ingot keeps as declared through a host's BMC, apart from its power. */
public interface BmcSetting {
    /** All kinds of setting, in the order in which they are applied. */
    List<BmcSetting> ALL = List.of(new PasswordRules(), new BiosRules());

    boolean declared(Host host);

    /**
     * Returns the request or the wait that must come before an install or a power-on, or null if there is none.
     * {@code poll} is the BMC's next routine reading.
     */
    @Nullable
    Action next(HostContext context, Host host, Action poll);

    /** Drops everything that the record says about this setting. */
    void forget(HostContext context);

    /**
     * Returns what a push would change, or null if nothing. {@code after} is the record once the host has seen the
     * revision.
     */
    Plan.@Nullable Step plan(Policy policy, Host host, HostRecord before, HostRecord after);
}

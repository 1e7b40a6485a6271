package ingot.fleet;

import ingot.fleet.Schema.FleetSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the Fleet says.
 *
 * @param hostDefaults absent if they can't be known, so that hosts aren't blamed for what they lack
 * @param failure freezes every host
 */
record Settings(
        Policy policy,
        @Nullable Values hostDefaults,
        Networks networks,
        @Nullable Problem failure) {
    static Settings read(List<Document> fleets, Trusts trusts) {
        Networks networks = new Networks();
        if (fleets.isEmpty()) return new Settings(Policy.DEFAULT, Values.none(new Place("", 1)), networks, null);
        Document fleet = fleets.get(0);
        for (Document each : fleets) {
            // It stands in for another fleet's status, and its error says more than a clash of Fleets would.
            if (each.place().file().endsWith(YamlFile.STATUS) && !each.valid())
                return new Settings(
                        Policy.DEFAULT, null, networks, each.findings().firstError());
        }
        if (fleets.size() > 1) {
            Claims claims = new Claims();
            for (Document each : fleets) claims.add("", new Claims.Claim("kind Fleet", each.place(), each.findings()));
            claims.report("keep one Fleet");
            return new Settings(Policy.DEFAULT, null, networks, fleet.findings().firstError());
        }
        Values spec = fleet.specOrNone();
        for (Values network : spec.get(FleetSpec.NETWORKS, List.of())) networks.add(network, fleet.findings());
        for (Values window : spec.get(FleetSpec.WINDOWS, List.of())) Windows.check(window, fleet.findings());
        Values defaults = spec.section(FleetSpec.HOST_DEFAULTS);
        trusts.of(defaults.section(Schema.HostSpec.BMC), fleet.findings());
        return new Settings(
                fleet.valid() ? policy(spec) : Policy.DEFAULT,
                fleet.spec() == null || spec.bad(FleetSpec.HOST_DEFAULTS) ? null : defaults,
                networks,
                fleet.findings().firstError());
    }

    private static Policy policy(Values spec) {
        Policy base = Policy.DEFAULT;
        Values timeouts = spec.section(FleetSpec.TIMEOUTS);
        return new Policy(
                spec.get(FleetSpec.ON_FAILURE, base.onFailure()),
                spec.get(FleetSpec.RETRIES, base.retries()),
                spec.get(FleetSpec.MAX_EXCLUDED, base.maxExcluded()),
                spec.get(FleetSpec.MAX_INSTALLING, base.maxInstalling()),
                spec.get(FleetSpec.CONFIRM_ABOVE, base.confirmAbove()),
                spec.get(FleetSpec.POWER_CHECK_EVERY, base.powerCheckEvery()),
                spec.get(FleetSpec.POWER_DRIFT, base.powerDrift()),
                new Policy.Timeouts(
                        timeouts.get(FleetSpec.BMC, base.timeouts().bmc()),
                        timeouts.get(FleetSpec.NETWORK_BOOT, base.timeouts().networkBoot()),
                        timeouts.get(FleetSpec.INSTALL, base.timeouts().install()),
                        timeouts.get(FleetSpec.FIRST_BOOT, base.timeouts().firstBoot()),
                        timeouts.get(FleetSpec.JOIN, base.timeouts().join()),
                        timeouts.get(FleetSpec.CLUSTER_READY, base.timeouts().clusterReady()),
                        timeouts.get(FleetSpec.SHUTDOWN, base.timeouts().shutdown())),
                spec.get(FleetSpec.RECIPIENTS, List.of()).stream()
                        .distinct()
                        .sorted()
                        .toList(),
                spec.get(FleetSpec.WINDOWS, List.of()).stream().map(Windows::of).toList(),
                spec.get(FleetSpec.BOOT_PROXIES, List.of()));
    }
}

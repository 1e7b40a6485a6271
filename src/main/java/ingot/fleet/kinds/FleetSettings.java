package ingot.fleet.kinds;

import ingot.fleet.Discovery;
import ingot.fleet.Policy;
import ingot.fleet.Problem;
import ingot.fleet.SourceLocation;
import ingot.fleet.read.Document;
import ingot.fleet.read.YamlFile;
import ingot.fleet.syntax.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The settings of the Fleet document, or the defaults if there is none.
 *
 * @param hostDefaults the defaults for hosts, or null if they could not be read. Hosts are then not blamed for fields
 *     that they lack
 * @param failure the Fleet's first error, which freezes every host; null if there is none
 */
public record FleetSettings(
        Policy policy,
        @Nullable Values hostDefaults,
        NetworkReader networks,
        Discovery discovery,
        @Nullable Problem failure) {
    public static FleetSettings read(List<Document> fleets, BmcTlsReader tlsReader) {
        NetworkReader networks = new NetworkReader();
        if (fleets.isEmpty())
            return new FleetSettings(
                    Policy.DEFAULT, Values.none(new SourceLocation("", 1)), networks, Discovery.NONE, null);
        Document fleet = fleets.get(0);
        for (Document each : fleets) {
            // This is the placeholder for another fleet's status file. Its error says more than "keep one Fleet" would.
            if (each.place().file().endsWith(YamlFile.STATUS) && !each.valid())
                return new FleetSettings(
                        Policy.DEFAULT,
                        null,
                        networks,
                        Discovery.NONE,
                        each.problems().firstError());
        }
        if (fleets.size() > 1) {
            UniqueValues claims = new UniqueValues();
            for (Document each : fleets)
                claims.add("", new UniqueValues.Claim("kind Fleet", each.place(), each.problems()));
            claims.report("keep one Fleet");
            return new FleetSettings(
                    Policy.DEFAULT,
                    null,
                    networks,
                    Discovery.NONE,
                    fleet.problems().firstError());
        }
        Values spec = fleet.specOrNone();
        for (Values network : spec.get(FleetFields.NETWORKS, List.of())) networks.add(network, fleet.problems());
        for (Values window : spec.get(FleetFields.WINDOWS, List.of())) WindowReader.check(window, fleet.problems());
        Values defaults = spec.section(FleetFields.HOST_DEFAULTS);
        tlsReader.of(defaults.section(HostFields.BMC), fleet.problems());
        Discovery discovery = DiscoveryReader.read(spec, networks.pools(), tlsReader, fleet.problems());
        return new FleetSettings(
                fleet.valid() ? policy(spec) : Policy.DEFAULT,
                fleet.spec() == null || spec.bad(FleetFields.HOST_DEFAULTS) ? null : defaults,
                networks,
                fleet.valid() ? discovery : Discovery.NONE,
                fleet.problems().firstError());
    }

    private static Policy policy(Values spec) {
        Policy base = Policy.DEFAULT;
        Values timeouts = spec.section(FleetFields.TIMEOUTS);
        return new Policy(
                spec.get(FleetFields.ON_FAILURE, base.onFailure()),
                spec.get(FleetFields.RETRIES, base.retries()),
                spec.get(FleetFields.MAX_EXCLUDED, base.maxExcluded()),
                spec.get(FleetFields.MAX_INSTALLING, base.maxInstalling()),
                spec.get(FleetFields.MAX_BURNING_IN, base.maxBurningIn()),
                spec.get(FleetFields.CONFIRM_ABOVE, base.confirmAbove()),
                spec.get(FleetFields.POWER_CHECK_EVERY, base.powerCheckEvery()),
                spec.get(FleetFields.POWER_DRIFT, base.powerDrift()),
                new Policy.Timeouts(
                        timeouts.get(FleetFields.BMC, base.timeouts().bmc()),
                        timeouts.get(FleetFields.NETWORK_BOOT, base.timeouts().networkBoot()),
                        timeouts.get(FleetFields.INSTALL, base.timeouts().install()),
                        timeouts.get(FleetFields.FIRST_BOOT, base.timeouts().firstBoot()),
                        timeouts.get(FleetFields.JOIN, base.timeouts().join()),
                        timeouts.get(FleetFields.CLUSTER_READY, base.timeouts().clusterReady()),
                        timeouts.get(FleetFields.SHUTDOWN, base.timeouts().shutdown()),
                        timeouts.get(FleetFields.FIRMWARE, base.timeouts().firmware())),
                spec.get(FleetFields.RECIPIENTS, List.of()).stream()
                        .distinct()
                        .sorted()
                        .toList(),
                spec.get(FleetFields.WINDOWS, List.of()).stream()
                        .map(WindowReader::of)
                        .toList(),
                spec.get(FleetFields.BOOT_PROXIES, List.of()),
                spec.get(FleetFields.CHANGE_BMC_PASSWORDS, base.changeBmcPasswords()));
    }
}

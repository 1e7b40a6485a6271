package ingot.fleet.template;

import ingot.fleet.Host;
import ingot.fleet.Member;
import ingot.fleet.Network;
import java.util.Collections;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The variables that come from a host's own fields. Their formats allow no quotes, so they are inserted as they are. */
final class BuiltIns {
    private static final SortedMap<String, Function<Host, @Nullable String>> VARIABLES = new TreeMap<>();

    static {
        VARIABLES.put("name", Host::name);
        VARIABLES.put("rack", Host::rack);
        VARIABLES.put("profile", Host::profile);
        VARIABLES.put("address", Host::address);
        VARIABLES.put("mac", host -> Objects.toString(host.bootMac(), null));
        VARIABLES.put("domain", ofNetwork(Network::domain));
        VARIABLES.put("gateway", ofNetwork(Network::gateway));
        VARIABLES.put("prefixLength", ofNetwork(network -> String.valueOf(network.prefixLength())));
        VARIABLES.put("dns", ofNetwork(network -> network.dns().isEmpty() ? null : String.join(", ", network.dns())));
        VARIABLES.put("cluster", ofMember(Member::cluster));
        VARIABLES.put("role", ofMember(member -> member.controlPlane() ? "control-plane" : "worker"));
        VARIABLES.put("controlPlane", ofMember(member -> member.controlPlane() ? "true" : null));
        VARIABLES.put("kubernetesVersion", ofMember(Member::version));
        VARIABLES.put("kubernetesMinor", ofMember(member -> beforeLast('.', member.version())));
        VARIABLES.put("endpointHost", ofMember(member -> beforeLast(':', member.endpoint())));
        VARIABLES.put("endpointPort", ofMember(member -> afterLast(':', member.endpoint())));
    }

    private BuiltIns() {}

    /** Returns the variables' names, sorted. */
    static Set<String> names() {
        return Collections.unmodifiableSet(VARIABLES.keySet());
    }

    static @Nullable String value(String name, Host host) {
        return Objects.requireNonNull(VARIABLES.get(name)).apply(host);
    }

    private static Function<Host, @Nullable String> ofNetwork(Function<Network, @Nullable String> value) {
        return host -> host.network() == null ? null : value.apply(host.network());
    }

    private static Function<Host, @Nullable String> ofMember(Function<Member, @Nullable String> value) {
        return host -> host.member() == null ? null : value.apply(host.member());
    }

    private static @Nullable String beforeLast(char mark, @Nullable String text) {
        return text == null ? null : text.substring(0, text.lastIndexOf(mark));
    }

    private static @Nullable String afterLast(char mark, @Nullable String text) {
        return text == null ? null : text.substring(text.lastIndexOf(mark) + 1);
    }
}

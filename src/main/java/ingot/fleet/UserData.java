package ingot.fleet;

import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.MustacheException;
import com.samskivert.mustache.Template;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Renders a Profile's template, for cloud-init or for Ignition, with a host's values. This class checks nothing: the
 * template of a valid {@link Profile} was checked when the repository was read.
 */
public final class UserData {
    private static final Mustache.Compiler COMPILER =
            Mustache.compiler().escapeHTML(false).strictSections(true);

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

    private UserData() {}

    /** Returns the cloud-init user data of a valid host, or null if its profile has no {@code userData}. */
    public static @Nullable String render(Profile profile, Host host) {
        return profile.userData() == null ? null : render(compile(profile.userData()), host);
    }

    /** Returns the Ignition config of a valid host, whose profile must have {@code ignition}. */
    public static String renderIgnition(Profile profile, Host host) {
        return render(compile(Objects.requireNonNull(profile.ignition())), host);
    }

    /** Renders a template, or throws a {@link MustacheException.Context} if a variable has no value for this host. */
    public static String render(Template template, Host host) {
        Map<String, @Nullable String> values = new HashMap<>();
        VARIABLES.forEach((name, value) -> values.put(name, value.apply(host)));
        return template.execute(values);
    }

    public static Template compile(String text) {
        return COMPILER.compile(text);
    }

    /** Returns the names that a template may use, sorted. */
    public static Set<String> variables() {
        return Collections.unmodifiableSet(VARIABLES.keySet());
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

package ingot.fleet;

import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.MustacheException;
import com.samskivert.mustache.Template;
import ingot.fleet.kinds.IgnitionFile;
import ingot.fleet.read.FleetReader;
import ingot.fleet.syntax.DocumentText;
import ingot.fleet.syntax.InvalidValue;
import ingot.fleet.syntax.Node;
import ingot.fleet.syntax.NodeComposer;
import ingot.fleet.syntax.Spelling;
import ingot.fleet.syntax.Type;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A Profile's template, for cloud-init or for Ignition. */
public final class UserData {
    private static final int MAX_SECTIONS = 200;
    private static final Mustache.Compiler COMPILER =
            Mustache.compiler().escapeHTML(false).strictSections(true);
    private static final Pattern CLOUD_CONFIG = Pattern.compile("#cloud-config[ \t]*+(\n|\\z)");
    private static final String LITERAL_BRACES = "to keep {{ as text, change the delimiters first with {{=<% %>=}}";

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
        VARIABLES.put("role", ofMember(member -> Type.Choice.word(member.role())));
        VARIABLES.put("controlPlane", ofMember(member -> member.controlPlane() ? "true" : null));
        VARIABLES.put("kubernetesVersion", ofMember(Member::version));
        VARIABLES.put("kubernetesMinor", ofMember(member -> beforeLast('.', member.version())));
        VARIABLES.put("endpointHost", ofMember(member -> beforeLast(':', member.endpoint())));
        VARIABLES.put("endpointPort", ofMember(member -> afterLast(':', member.endpoint())));
    }

    private final Template template;
    private final boolean cloudConfig;
    private final boolean ignition;
    private @Nullable String lastChecked;

    /** Throws a {@link InvalidValue} with a line of the template. */
    public UserData(String text, boolean ignition) {
        this.ignition = ignition;
        if (ignition) IgnitionFile.checkTemplate(text);
        cloudConfig = CLOUD_CONFIG.matcher(text).lookingAt();
        if (!ignition && !cloudConfig && !text.startsWith("#!")) {
            throw new InvalidValue(
                    "cloud-init would ignore this user data; make its first line #cloud-config or #!/bin/sh"
                            + (text.contains("\"ignition\"") ? ", or name it in ignition, not in userData" : ""));
        }
        try {
            template = COMPILER.compile(text);
        } catch (MustacheException | IndexOutOfBoundsException e) {
            throw new InvalidValue("not a valid Mustache template; close each tag and section, or, " + LITERAL_BRACES);
        }
        template.visit(new Tags(text));
    }

    /** The user data of a host that {@link FleetReader} found valid; absent if its profile has no template. */
    public static @Nullable String render(Profile profile, Host host) {
        return profile.userData() == null ? null : new UserData(profile.userData(), false).render(host);
    }

    /** The same, for a profile that has {@code ignition}. */
    public static String renderIgnition(Profile profile, Host host) {
        return new UserData(Objects.requireNonNull(profile.ignition()), true).render(host);
    }

    private String render(Host host) {
        Map<String, @Nullable String> values = new HashMap<>();
        VARIABLES.forEach((name, value) -> values.put(name, value.apply(host)));
        try {
            return template.execute(values);
        } catch (MustacheException.Context e) {
            throw new InvalidValue(
                    e.lineNo,
                    "{{%1$s}} has no value; declare it, or put this part between {{#%1$s}} and {{/%1$s}}"
                            .formatted(e.key));
        }
    }

    /** Throws a {@link InvalidValue} unless the image could use what this host would get. */
    public void check(Host host) {
        String text = render(host);
        if (text.equals(lastChecked)) return;
        if (ignition) IgnitionFile.checkRendered(text);
        if (cloudConfig) checkCloudConfig(text);
        lastChecked = text;
    }

    private static void checkCloudConfig(String text) {
        if (!(NodeComposer.flawless(new DocumentText(1, text), NodeComposer.Limits.OURS) instanceof Node.Mapping)) {
            throw new InvalidValue("#cloud-config must be followed by a YAML mapping; write 'key: value' lines");
        }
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

    /** Lets through only our variables, so that a template can neither call Java methods nor load files. */
    private static final class Tags implements Mustache.Visitor {
        private final String text;
        private int sections;

        Tags(String text) {
            this.text = text;
        }

        @Override
        public void visitText(String literal) {}

        @Override
        public void visitVariable(String name) {
            if (VARIABLES.containsKey(name)) return;
            String meant = Spelling.nearest(name, VARIABLES.keySet());
            String fix = meant != null
                    ? "did you mean '" + meant + "'?"
                    : "use one of " + String.join(", ", VARIABLES.keySet()) + ", or, " + LITERAL_BRACES;
            throw new InvalidValue(lineOf(name), "unknown variable " + Spelling.quote(name) + "; " + fix);
        }

        @Override
        public boolean visitSection(String name) {
            visitVariable(name);
            if (++sections > MAX_SECTIONS) {
                throw new InvalidValue(
                        "the template has more than " + MAX_SECTIONS + " sections; use several profiles");
            }
            return true;
        }

        @Override
        public boolean visitInvertedSection(String name) {
            return visitSection(name);
        }

        @Override
        public boolean visitInclude(String name) {
            throw new InvalidValue(
                    lineOf(name), "a template can't include or extend another; put the text in this file");
        }

        @Override
        public boolean visitParent(String name) {
            return visitInclude(name);
        }

        @Override
        public boolean visitBlock(String name) {
            return visitInclude(name);
        }

        /** The visitor is not told where a tag stands. */
        private int lineOf(String name) {
            Matcher tag = Pattern.compile("\\{\\{[#^&><$]?\\s*+" + Pattern.quote(name) + "\\s*+}}")
                    .matcher(text);
            return tag.find() ? (int) text.substring(0, tag.end()).lines().count() : 1;
        }
    }
}

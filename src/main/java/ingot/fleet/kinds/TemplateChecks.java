package ingot.fleet.kinds;

import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.MustacheException;
import com.samskivert.mustache.Template;
import ingot.fleet.Host;
import ingot.fleet.UserData;
import ingot.fleet.syntax.DocumentText;
import ingot.fleet.syntax.InvalidValue;
import ingot.fleet.syntax.Node;
import ingot.fleet.syntax.NodeComposer;
import ingot.fleet.syntax.Spelling;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks a Profile's template for cloud-init or Ignition, first by itself and then as rendered for each host. */
final class TemplateChecks {
    private static final int MAX_SECTIONS = 200;
    private static final Pattern CLOUD_CONFIG = Pattern.compile("#cloud-config[ \t]*+(\n|\\z)");
    private static final String LITERAL_BRACES = "to keep {{ as text, change the delimiters first with {{=<% %>=}}";

    private final Template template;
    private final boolean cloudConfig;
    private final boolean ignition;
    private @Nullable String lastChecked;

    /** Checks the template by itself. Throws an {@link InvalidValue} with the template's line if it can't be used. */
    TemplateChecks(String text, boolean ignition) {
        this.ignition = ignition;
        if (ignition) IgnitionFile.checkTemplate(text);
        cloudConfig = CLOUD_CONFIG.matcher(text).lookingAt();
        if (!ignition && !cloudConfig && !text.startsWith("#!")) {
            throw new InvalidValue(
                    "cloud-init would ignore this user data; make its first line #cloud-config or #!/bin/sh"
                            + (text.contains("\"ignition\"") ? ", or name it in ignition, not in userData" : ""));
        }
        try {
            template = UserData.compile(text);
        } catch (MustacheException | IndexOutOfBoundsException e) {
            throw new InvalidValue("not a valid Mustache template; close each tag and section, or, " + LITERAL_BRACES);
        }
        template.visit(new Tags(text));
    }

    /** Throws an {@link InvalidValue} unless the image could use the text that this host would get. */
    void check(Host host) {
        String text = render(host);
        if (text.equals(lastChecked)) return;
        if (ignition) IgnitionFile.checkRendered(text);
        if (cloudConfig) checkCloudConfig(text);
        lastChecked = text;
    }

    private String render(Host host) {
        try {
            return UserData.render(template, host);
        } catch (MustacheException.Context e) {
            throw new InvalidValue(
                    e.lineNo,
                    "{{%1$s}} has no value; declare it, or put this part between {{#%1$s}} and {{/%1$s}}"
                            .formatted(e.key));
        }
    }

    private static void checkCloudConfig(String text) {
        if (!(NodeComposer.flawless(new DocumentText(1, text), NodeComposer.Limits.OURS) instanceof Node.Mapping)) {
            throw new InvalidValue("#cloud-config must be followed by a YAML mapping; write 'key: value' lines");
        }
    }

    /** Allows only ingot's variables, so that a template can neither call Java methods nor load files. */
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
            if (UserData.variables().contains(name)) return;
            String meant = Spelling.nearest(name, UserData.variables());
            String fix = meant != null
                    ? "did you mean '" + meant + "'?"
                    : "use one of " + String.join(", ", UserData.variables()) + ", or, " + LITERAL_BRACES;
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

        /**
         * Returns the line of the first tag with that name, by searching the text. Mustache gives a visitor no lines.
         */
        private int lineOf(String name) {
            Matcher tag = Pattern.compile("\\{\\{[#^&><$]?\\s*+" + Pattern.quote(name) + "\\s*+}}")
                    .matcher(text);
            return tag.find() ? (int) text.substring(0, tag.end()).lines().count() : 1;
        }
    }
}

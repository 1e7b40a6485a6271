package ingot.fleet.template;

import ingot.fleet.Host;
import ingot.fleet.syntax.InvalidValue;
import ingot.fleet.template.UserData.DefaultUser;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks and renders one text part of a Profile's user data, by the rules of that part's form. */
final class PartTemplate {
    private static final List<Form> AFTER_JINJA = List.of(Form.CLOUD_CONFIG, Form.SCRIPT, Form.BOOTHOOK);

    record Rendered(String text, DefaultUser defaultUser) {}

    private final String text;
    private final boolean jinja;
    /** The part's form once Jinja has run, or null if it is for a custom part handler. */
    private final @Nullable Form form;

    private final MustacheText mustache;
    /** The last draft that was parsed. Hosts often share theirs. */
    private @Nullable CloudConfig last;

    /** Checks the part by itself. Throws an {@link InvalidValue} with the part's line if it can't be used. */
    PartTemplate(Part part) {
        text = part.text().replace("\r\n", "\n").replaceFirst("\\A\uFEFF", "");
        Form outer = Form.of(part.type(), text);
        if (outer == null && part.type().equals(UserDataFile.PLAIN_TEXT))
            throw new InvalidValue(
                    "cloud-init would ignore this user data; make its first line #cloud-config or #!/bin/sh"
                            + (text.contains("\"ignition\"") ? ", or name it in ignition, not in userData" : ""));
        jinja = outer == Form.JINJA;
        form = jinja ? Form.of(afterFirstLine(Jinja.outline(text))) : outer;
        if (jinja && (Form.of(text) != Form.JINJA || form == null || !AFTER_JINJA.contains(form)))
            throw new InvalidValue("cloud-init would ignore this Jinja template; begin it with the line "
                    + Form.JINJA.firstLine + ", and then #cloud-config or #!/bin/sh");
        mustache = new MustacheText(text, jinja);
    }

    private static String afterFirstLine(String text) {
        String start = text.stripLeading();
        return start.substring(start.indexOf('\n') + 1);
    }

    /** Renders the part, or throws an {@link InvalidValue} unless cloud-init could use it with the host's values. */
    Rendered render(Host host, Marks marks) {
        String draft = mustache.draft(host, marks);
        try {
            Rendered rendered = form == Form.CLOUD_CONFIG ? cloudConfig(draft, marks) : other(draft, marks);
            // cloud-init skips blank lines to find a part's form, but can't run a script or Jinja that has them.
            return Form.of(draft) == null
                    ? rendered
                    : new Rendered(rendered.text().stripLeading(), rendered.defaultUser());
        } catch (Marks.Misplaced e) {
            throw new InvalidValue(e.lineIn(text, draft), e.why);
        }
    }

    private Rendered cloudConfig(String draft, Marks marks) {
        String outline = jinja ? Jinja.outline(draft) : draft;
        CloudConfig config = last;
        try {
            if (config == null || !config.outline().equals(outline)) config = CloudConfig.read(outline);
        } catch (InvalidValue e) {
            if (!jinja) throw e;
            // Jinja's branches may repeat a key, and its expressions may stand for whole lines.
            CloudConfig rough = CloudConfig.readRoughly(outline);
            if (rough != null) rough.checkCallHome();
            if (!Marks.in(draft)) return new Rendered(draft, DefaultUser.UNKNOWN);
            throw new InvalidValue(
                    e.line,
                    "ingot must read this as YAML before Jinja runs, in order to quote its values; move them to a part"
                            + " without Jinja, or mend this: " + e.why);
        }
        last = config;
        config.checkCallHome();
        return new Rendered(config.fill(draft, marks), config.defaultUser());
    }

    private Rendered other(String draft, Marks marks) {
        boolean script = form == Form.SCRIPT || form == Form.BOOTHOOK;
        String filled;
        if (script && !jinja) {
            String body =
                    Form.of(draft) == Form.BOOTHOOK ? afterFirstLine(draft).stripLeading() : draft.stripLeading();
            filled = draft.substring(0, draft.length() - body.length()) + ShellValues.fillScript(body, marks);
        } else {
            filled = marks.fill(
                    draft,
                    (mark, index) -> mark.unquoted(
                            jinja ? "in a script that Jinja renders" : "in this form of user data",
                            "use it in a #cloud-config, or in a #!/bin/sh script without Jinja"));
        }
        return new Rendered(filled, script ? DefaultUser.KEPT : DefaultUser.UNKNOWN);
    }
}

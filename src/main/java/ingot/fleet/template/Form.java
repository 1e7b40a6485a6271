package ingot.fleet.template;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The forms of user data that cloud-init runs. One whose first line begins with another's must be listed first. */
enum Form {
    ARCHIVE("#cloud-config-archive", "text/cloud-config-archive"),
    JSON_PATCH("#cloud-config-jsonp", "text/cloud-config-jsonp"),
    CLOUD_CONFIG("#cloud-config", "text/cloud-config"),
    SCRIPT("#!", "text/x-shellscript"),
    BOOTHOOK("#cloud-boothook", "text/cloud-boothook"),
    INCLUDE("#include", "text/x-include"),
    PART_HANDLER("#part-handler", "text/part-handler"),
    JINJA("## template: jinja", "text/jinja2");

    /** cloud-init believes a part's first line over these types. */
    private static final List<String> VAGUE_TYPES = List.of("text/plain", "text/x-not-multipart", "text/x-shellscript");

    final String firstLine;
    private final String typePrefix;

    Form(String firstLine, String typePrefix) {
        this.firstLine = firstLine;
        this.typePrefix = typePrefix;
    }

    /** Returns the form that the text's first line names, or null. cloud-init ignores case and leading white space. */
    static @Nullable Form of(String text) {
        String start = text.stripLeading();
        for (Form form : values()) {
            if (start.regionMatches(true, 0, form.firstLine, 0, form.firstLine.length())) return form;
        }
        return null;
    }

    /** Returns the form of a MIME part, or null if only a custom part handler could know it. */
    static @Nullable Form of(String type, String text) {
        Form named = VAGUE_TYPES.contains(type) ? of(text) : null;
        if (named != null) return named;
        for (Form form : values()) {
            if (type.startsWith(form.typePrefix)) return form;
        }
        return null;
    }
}

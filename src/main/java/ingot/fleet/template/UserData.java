package ingot.fleet.template;

import ingot.fleet.Host;
import ingot.fleet.SecretValues;
import ingot.fleet.TemplateValues;
import ingot.fleet.syntax.InvalidValue;
import ingot.fleet.template.UserDataFile.Located;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A Profile's template for cloud-init, in any of the forms that cloud-init runs. */
public final class UserData implements FirstBootTemplate {
    /** What user data does to the image's default user. */
    public enum DefaultUser {
        /** The user data does not say which users there are. */
        KEPT,
        LISTED,
        LEFT_OUT,
        /** Only cloud-init can tell, as with a part that it downloads, or with parts that disagree. */
        UNKNOWN;

        DefaultUser and(DefaultUser other) {
            return this == KEPT || this == other ? other : other == KEPT ? this : UNKNOWN;
        }
    }

    public record Rendered(List<Part> parts, DefaultUser defaultUser) {
        public static final Rendered NONE = new Rendered(List.of(), DefaultUser.KEPT);
    }

    /** A part, whose {@code template} is null unless it is text. */
    private record Source(Located located, @Nullable PartTemplate template) {}

    private final List<Source> sources = new ArrayList<>();

    /** Checks the template by itself. Throws an {@link InvalidValue} with the template's line if it can't be used. */
    public UserData(String text) {
        for (Located each : UserDataFile.split(text)) {
            Part part = each.part();
            sources.add(new Source(each, part.isText() ? within(each, () -> new PartTemplate(part)) : null));
        }
    }

    @Override
    public TemplateValues check(Host host, Map<String, String> declared) {
        var marks = new Marks(declared, null);
        for (Source source : sources) {
            PartTemplate template = source.template();
            if (template != null) within(source.located(), () -> template.render(host, marks));
        }
        return marks.read();
    }

    /** Renders the user data of a valid host. */
    public Rendered render(Host host, SecretValues secrets) {
        var marks = new Marks(host.templateValues().values(), secrets);
        List<Part> parts = new ArrayList<>();
        DefaultUser effect = DefaultUser.KEPT;
        for (Source source : sources) {
            Part part = source.located().part();
            PartTemplate.Rendered rendered =
                    source.template() == null ? null : source.template().render(host, marks);
            parts.add(rendered == null ? part : part.with(rendered.text()));
            effect = effect.and(rendered == null ? DefaultUser.UNKNOWN : rendered.defaultUser());
        }
        return new Rendered(parts, effect);
    }

    /** Does some work on a part, and turns the line of any mistake into a line of the file. */
    private static <T> T within(Located part, Supplier<T> work) {
        try {
            return work.get();
        } catch (InvalidValue e) {
            String where = part.asTyped() ? "" : "on line " + e.line + " of a part's own text: ";
            throw new InvalidValue(part.lineOf(e.line), where + e.why);
        }
    }
}

package ingot.fleet.template;

import ingot.fleet.Host;
import ingot.fleet.TemplateValues;
import ingot.fleet.syntax.InvalidValue;
import java.util.Map;

/** A Profile's template that has been checked by itself. An instance is for one thread. */
public sealed interface FirstBootTemplate permits UserData, IgnitionTemplate {
    /**
     * Returns what the template reads for this host. No secret is needed for that.
     *
     * @param declared all of the host's variables and labels, by their tags
     * @throws InvalidValue with the template's line, unless the image could use what this host would get
     */
    TemplateValues check(Host host, Map<String, String> declared);
}

package ingot.cli.decision;

import ingot.status.Text;
import java.io.PrintWriter;
import java.util.List;

/** Lists the hosts of a decision. No list is cut short, because it may be the only account of what a flag chose. */
final class HostLists {
    private HostLists() {}

    /** Returns a commit message whose subject names the hosts, unless there are too many for one line. */
    static String message(String verb, List<String> hosts) {
        String names = String.join(", ", hosts);
        return hosts.size() <= 3
                ? verb + " " + names + "\n"
                : verb + " " + Text.count(hosts.size(), "host") + "\n\n" + names + "\n";
    }

    /** Prints the heading and the hosts, unless there are none. */
    static void print(PrintWriter out, String heading, List<String> hosts) {
        if (!hosts.isEmpty())
            out.println(heading + ": "
                    + String.join(", ", hosts.stream().map(Text::plain).toList()));
    }
}

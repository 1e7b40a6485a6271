package ingot.fleet;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An IPv4 network. {@code cidr} is the network's own address and its prefix length, such as 192.0.2.0/24. */
public record Network(
        String cidr,
        @Nullable String gateway,
        List<String> dns,
        @Nullable String domain) {
    public boolean contains(String address) {
        return Ipv4.Block.around(address, prefixLength()).cidr().equals(cidr);
    }

    public int prefixLength() {
        return Integer.parseInt(cidr.substring(cidr.indexOf('/') + 1));
    }
}

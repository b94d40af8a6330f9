package io.berth.impl.status;

import io.berth.api.adapter.LibraryFile;
import io.berth.api.client.PrivateCopy;
import io.berth.api.dto.BackendDTO;
import io.berth.api.dto.ClientDTO;
import io.berth.impl.declare.Clients;
import io.berth.impl.kind.Build;
import io.berth.impl.kind.Served;
import io.berth.impl.stage.Staged;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;

/** Tells what a backend's JNI and JNA clients run on. */
public final class ClientReport {
    /** Finding out reads every symbol, and the status is asked for often. */
    private static final Map<Staged, Boolean> IS_JNI = Collections.synchronizedMap(new WeakHashMap<>());

    private ClientReport() {}

    public static void addTo(BackendDTO dto, Optional<Served> active, Clients clients) {
        Clients.Listed listed = clients.of(dto.name);
        Optional<Build> build = active.flatMap(Served::ifOwnBuild).map(Served::build);
        Optional<PrivateCopy> copy = build.map(Build::copy);
        dto.stateless = listed.stateless();
        for (String client : listed.bundles()) {
            dto.clients.addAll(clients.linker()
                    .map(linker -> linker.status(dto.name, client, copy))
                    .orElseGet(() -> List.of(withoutALinker(client))));
        }
        if (listed.bundles().isEmpty() && build.filter(ClientReport::isJni).isPresent()) {
            dto.notice = "no client: it is a JNI library, and native methods get it only in the bundles that the key"
                    + " 'clients' lists";
        } else if (!dto.clients.isEmpty()
                && dto.clients.stream().allMatch(each -> each.state == ClientDTO.State.ABSENT)) {
            dto.notice =
                    "no client: no installed bundle has the symbolic name " + String.join(" or ", listed.bundles());
        } else {
            dto.notice = dto.clients.stream()
                    .filter(each -> each.state == ClientDTO.State.OUTDATED || each.state == ClientDTO.State.UNMANAGED)
                    .map(each -> "client " + each.name + " " + each.detail)
                    .findFirst()
                    .orElse(null);
        }
    }

    private static ClientDTO withoutALinker(String client) {
        ClientDTO dto = new ClientDTO();
        dto.name = client;
        dto.state = ClientDTO.State.UNMANAGED;
        dto.detail = "cannot get this library, because the bundle io.berth.clients is not active;"
                + " start it, or in Karaf run feature:install berth-clients";
        return dto;
    }

    /** A library that an adapter knows is served for its ops, whatever else it has. */
    private static boolean isJni(Build build) {
        if (build.recognition().isPresent()) {
            return false;
        }
        Boolean known = IS_JNI.get(build.staged());
        if (known == null) {
            LibraryFile file = build.copy().file();
            known = file.exports("JNI_OnLoad") || file.functions().stream().anyMatch(name -> name.startsWith("Java_"));
            IS_JNI.put(build.staged(), known);
        }
        return known;
    }
}

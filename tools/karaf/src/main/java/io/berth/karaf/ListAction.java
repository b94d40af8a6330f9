package io.berth.karaf;

import io.berth.commands.Commands;
import io.berth.commands.Listing;
import java.io.PrintStream;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Option;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.apache.karaf.shell.support.table.ShellTable;

@Service
@Command(scope = BerthAction.SCOPE, name = "list", description = "Lists every backend.")
public final class ListAction extends BerthAction {
    @Option(name = "--json", description = "Print JSON.")
    boolean json;

    @Option(name = "--no-format", description = "Print the rows alone, with tabs between the cells.")
    boolean noFormat;

    @Override
    PrintStream warnings() {
        return json || noFormat ? System.err : super.warnings();
    }

    @Override
    void run(Commands commands) {
        if (json) {
            commands.list(true);
            return;
        }
        ShellTable table = new ShellTable();
        Listing.HEADINGS.forEach(table::column);
        commands.listing().rows().forEach(row -> table.addRow().addContent(row.toArray()));
        table.print(System.out, !noFormat);
    }
}

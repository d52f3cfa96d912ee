//! Saves a run and its plots, and prints its tables.

use std::fs;

use anyhow::Result;
use comfy_table::presets::ASCII_MARKDOWN;
use poolproof_results::record::{Record, Row, Series};
use poolproof_results::table::Table;
use poolproof_results::{plot, workload};

pub fn save_and_print<R: Row>(run: &Record<R>, tables: &[Table], for_the_book: bool) -> Result<()> {
    let (folder, remark) = if for_the_book {
        (crate::checkout().join("book").join("data"), "")
    } else {
        (crate::scratch(), ". The book's data is as it was")
    };
    run.write(&folder)?;
    for table in tables.iter().filter(|table| !table.rows.is_empty()) {
        let mut text = comfy_table::Table::new();
        text.load_preset(ASCII_MARKDOWN).set_header(&table.heads);
        for row in &table.rows {
            text.add_row(row.iter().map(|cell| cell.replace('`', "")));
        }
        println!("\n{}\n\n{text}", table.title);
    }
    println!("\n{}.", run.method());
    println!("Saved as {}{remark}.", folder.join(R::FILE).display());
    Ok(())
}

pub fn save_plots(run: &Record<Series>) -> Result<()> {
    let folder = crate::scratch().join("plots");
    // A plot left from another run would pass for one of this run's.
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    for workload in workload::ALL {
        if let Some(svg) = plot::draw(run, workload)? {
            fs::write(folder.join(workload.name).with_extension("svg"), svg)?;
        }
    }
    println!("The plots are in {}.", folder.display());
    Ok(())
}

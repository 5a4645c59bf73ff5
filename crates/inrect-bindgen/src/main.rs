//! usage: inrect-bindgen MODULE.wasm FOLDER

mod panics;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, module, folder] = &Vec::from_iter(std::env::args_os())[..] else {
        return Err("give a module and a folder".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen
        .input_path(module)
        .no_modules(true)?
        .remove_name_section(true)
        .remove_producers_section(true);
    let mut output = bindgen.omit_default_module_path(true).generate_output()?;
    panics::replace_with_traps(output.wasm_mut());
    panics::blank_locations(output.wasm_mut());
    Ok(output.emit(folder)?)
}

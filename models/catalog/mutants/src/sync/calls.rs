//! Finds every call in a file, with the function and the loop that it is in.

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, Ident, Signature};

use super::{notifies, orderings, waits};
use crate::switches::one_line;

pub struct Call<'a> {
    pub file: &'a str,
    pub expression: &'a Expr,
    pub receiver: Option<&'a Expr>,
    pub name: &'a Ident,
    pub arguments: Vec<&'a Expr>,
    pub function: Function,
    /// The innermost loop of the same function or closure.
    pub inside: Option<&'a Expr>,
}

#[derive(Clone, Default)]
pub struct Function {
    pub name: String,
    /// Not counting `self`.
    pub parameters: usize,
}

impl Call<'_> {
    pub fn line(&self) -> usize {
        self.name.span().start().line
    }

    pub fn place(&self) -> String {
        format!("{}:{}", self.file, self.line())
    }

    /// `idle.wait`, for `self.shared.idle.wait(state)`.
    pub fn title(&self) -> String {
        match self.receiver {
            Some(Expr::Field(it)) => format!("{}.{}", one_line(&it.member), self.name),
            Some(Expr::Path(it)) => format!("{}.{}", one_line(it), self.name),
            _ => self.name.to_string(),
        }
    }
}

#[derive(Default)]
pub struct Calls<'a> {
    pub all: Vec<Call<'a>>,
    /// Where a notify, a wait or an ordering is named in a macro or passed as a value, and its name.
    pub out_of_reach: Vec<(String, String)>,
    file: &'a str,
    function: Function,
    inside: Option<&'a Expr>,
}

impl<'a> Calls<'a> {
    pub fn read(&mut self, file: &'a str, tree: &'a syn::File) {
        self.file = file;
        self.visit_file(tree);
    }

    fn add(
        &mut self,
        expression: &'a Expr,
        receiver: Option<&'a Expr>,
        name: &'a Ident,
        arguments: Vec<&'a Expr>,
    ) {
        receiver.inspect(|receiver| self.visit_expr(receiver));
        for argument in &arguments {
            if orderings::named_by(argument).is_none() {
                self.visit_expr(argument);
            }
        }
        self.all.push(Call {
            file: self.file,
            expression,
            receiver,
            name,
            arguments,
            function: self.function.clone(),
            inside: self.inside,
        });
    }

    fn suspect(&mut self, word: &Ident) {
        let name = word.to_string();
        let lists = [&notifies::NAMES[..], &waits::NAMES, &orderings::STRONG];
        if lists.concat().contains(&name.as_str()) {
            let place = format!("{}:{}", self.file, word.span().start().line);
            self.out_of_reach.push((place, name));
        }
    }

    fn suspect_all(&mut self, tokens: TokenStream) {
        for token in tokens {
            match token {
                TokenTree::Group(group) => self.suspect_all(group.stream()),
                TokenTree::Ident(word) => self.suspect(&word),
                _ => {}
            }
        }
    }
}

impl<'a> Visit<'a> for Calls<'a> {
    fn visit_item_mod(&mut self, module: &'a syn::ItemMod) {
        let for_tests = |it: &Attribute| one_line(&it.meta).replace(' ', "") == "cfg(test)";
        if !module.attrs.iter().any(for_tests) {
            visit::visit_item_mod(self, module);
        }
    }

    fn visit_item_fn(&mut self, function: &'a syn::ItemFn) {
        let outer = (self.function.clone(), self.inside.take());
        visit::visit_item_fn(self, function);
        (self.function, self.inside) = outer;
    }

    fn visit_signature(&mut self, signature: &'a Signature) {
        self.function = Function {
            name: signature.ident.to_string(),
            parameters: signature.inputs.len() - usize::from(signature.receiver().is_some()),
        };
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        let outer = self.inside;
        match expression {
            Expr::MethodCall(call) => {
                let arguments = call.args.iter().collect();
                return self.add(expression, Some(&call.receiver), &call.method, arguments);
            }
            Expr::Call(call) if let Some(name) = last_name(&call.func) => {
                return self.add(expression, None, name, call.args.iter().collect());
            }
            // A lone name in lower case is a variable.
            Expr::Path(it)
                if it.path.segments.len() > 1 || orderings::named_by(expression).is_some() =>
            {
                last_name(expression).inspect(|name| self.suspect(name));
            }
            Expr::Loop(_) | Expr::While(_) | Expr::ForLoop(_) => self.inside = Some(expression),
            Expr::Closure(_) => self.inside = None,
            _ => {}
        }
        visit::visit_expr(self, expression);
        self.inside = outer;
    }

    fn visit_macro(&mut self, call: &'a syn::Macro) {
        self.suspect_all(call.tokens.clone());
    }
}

pub fn last_name(expression: &Expr) -> Option<&Ident> {
    match expression {
        Expr::Path(it) => it.path.segments.last().map(|last| &last.ident),
        _ => None,
    }
}

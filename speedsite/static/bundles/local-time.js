(()=>{var{lang:t}=document.documentElement,o=new Intl.Locale(new Intl.DateTimeFormat().resolvedOptions().locale),n=o.language===t?o.toString():t,l=new Intl.DateTimeFormat(n,{dateStyle:"medium",timeStyle:"short"});for(let e of document.querySelectorAll("time"))e.textContent=l.format(new Date(e.dateTime)).replace(/(:\d\d) /,"$1\xA0");})();
//# sourceMappingURL=local-time.js.map
